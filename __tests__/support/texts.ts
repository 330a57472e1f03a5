import fc from "fast-check";

const signs = [
  ..."$%{}\"'\\`#&:,= \n\r\t",
  "${",
  "%{",
  "$${",
  "%%{",
  "${var.x}",
  "%{ if true }",
  "{{ 1 + 1 }}",
  "{% x %}",
  "$(id)",
];
const lookalikes = [
  "${TfToken[TOKEN.0]}",
  "#{TfToken[TOKEN.1]}",
  "&{TfToken[TOKEN.2]}",
  "-1.888154589708815e+289",
  "no",
  "null",
  "<<",
  "0644",
  "\u2028",
  "\u0085",
];

/** Text full of what Terraform, cdktf, YAML, Jinja and shells give a meaning to. In NFC, as Terraform keeps all text. */
export const awkwardText = fc
  .array(
    fc.oneof(
      { arbitrary: fc.constantFrom(...signs, ...lookalikes), weight: 3 },
      { arbitrary: fc.string({ unit: "binary", maxLength: 3 }), weight: 1 },
    ),
    { maxLength: 8 },
  )
  .map((pieces) => pieces.join("").replaceAll("\0", "").normalize("NFC"));
