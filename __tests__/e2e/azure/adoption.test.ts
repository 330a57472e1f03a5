import { adoptionTest } from "../support/adoption";
import { base } from "./base";

adoptionTest({ base });
