const shared = {
  // unbash comes only as ES modules, which Jest cannot load as they are.
  transformIgnorePatterns: ["/node_modules/(?!unbash/)"],
  transform: { "\\.ts$|/unbash/.*\\.js$": ["@swc/jest", { jsc: { target: "es2022" } }] },
  modulePathIgnorePatterns: ["<rootDir>/dist", "<rootDir>/.cache"],
};

// rig/commands/test.ts starts Jest once for each file, in a sealed namespace, and names the file here.
const sealedFile = process.env.MUSTER_RIG_TEST_FILE;
const onTheRig = (displayName, pattern) => ({
  ...shared,
  displayName,
  testMatch: [sealedFile ?? pattern],
  cacheDirectory: "<rootDir>/.cache/jest",
  setupFilesAfterEnv: ["<rootDir>/__tests__/e2e/support/setup.ts"],
});

module.exports = {
  projects: [
    {
      ...shared,
      displayName: "unit",
      testMatch: ["<rootDir>/__tests__/**/*.test.ts"],
      testPathIgnorePatterns: ["/__tests__/e2e/", "/__tests__/package/"],
    },
    { ...shared, displayName: "package", testMatch: ["<rootDir>/__tests__/package/*.test.ts"] },
    { ...onTheRig("e2e", "<rootDir>/__tests__/e2e/**/*.test.ts"), testPathIgnorePatterns: ["/e2e/long/"] },
    onTheRig("long", "<rootDir>/__tests__/e2e/long/**/*.test.ts"),
  ],
};
