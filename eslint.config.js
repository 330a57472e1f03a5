const js = require("@eslint/js");
const { defineConfig } = require("eslint/config");
const typescript = require("typescript-eslint");

const layers = ["model", "profiles", "constructs", "stacks", "cli"];
const neverInProduct = ["**/rig/**", "**/bench/**", "**/__tests__/**"];
const terraformOnly = ["cdktf", "@cdktf/*", "**/providers/**"];

// Imports run one way: a layer may use only those listed before it.
const layerRules = layers.map((layer, index) => ({
  files: [`${layer}/**/*.ts`],
  rules: {
    "no-restricted-properties": [
      "error",
      { property: "importFrom", message: "It runs Terraform during synth. Use importAs." },
    ],
    "no-restricted-imports": [
      "error",
      {
        paths: [
          {
            name: "cdktf",
            importNames: ["DataResource"],
            message: "It runs Terraform during synth. Use TerraformData.",
          },
        ],
        patterns: [
          { regex: `^(\\.\\./)+(${[...layers.slice(index + 1), "main"].join("|")})(/|$)` },
          { group: [...neverInProduct, ...(index < layers.indexOf("constructs") ? terraformOnly : [])] },
        ],
      },
    ],
  },
}));

module.exports = defineConfig(
  { ignores: ["providers/", "dist/", "cdktf.out/", ".cache/"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["**/*.ts"],
    ignores: ["__tests__/**"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["__tests__/**"],
    rules: { "@typescript-eslint/no-non-null-assertion": "off", "@typescript-eslint/no-explicit-any": "off" },
  },
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "commonjs", globals: { process: "readonly" } },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  layerRules,
);
