export const limits = {
  fileBytes: 1024 * 1024,
  nesting: 64,
  /** Counted after YAML aliases are expanded, so that a few aliases cannot stand for a huge document. */
  values: 200_000,
  characters: 16 * 1024 * 1024,
  hosts: 10_000,
} as const;
