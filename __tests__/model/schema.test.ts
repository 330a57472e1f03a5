import { settingsSchema } from "../../model/schema";
import { listSettings } from "../../model/setting";
import { catalog } from "../../profiles";

const settings = listSettings(settingsSchema(catalog.platforms, catalog.profiles));

it("has no setting that fails to declare its later effect and its meaning", () => {
  expect(settings.length).toBeGreaterThan(50);
  expect(
    settings.filter(({ declaration }) => !declaration?.effect || !declaration.description).map(({ path }) => path),
  ).toEqual([]);
});

it.each(catalog.platforms)(
  "lets $name restate the effects of real settings only",
  ({ effects = {}, settingsOnDisks = [] }) => {
    const known = settings.map(({ path }) => path);
    expect([...Object.keys(effects), ...settingsOnDisks].filter((path) => !known.includes(path))).toEqual([]);
  },
);
