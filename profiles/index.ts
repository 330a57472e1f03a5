import type { Catalog } from "../model/load";
import { platforms } from "../model/platforms";
import { ansible } from "./ansible";
import { kubernetes } from "./kubernetes";
import { nomad } from "./nomad";
import { openshift3 } from "./openshift3";
import { muchos } from "./muchos";
import { openshift4 } from "./openshift4";

export const catalog: Catalog = {
  platforms,
  profiles: [ansible, kubernetes, nomad, openshift3, muchos, openshift4],
};
