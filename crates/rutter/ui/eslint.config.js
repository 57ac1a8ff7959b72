import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "html"].map((property) => ({
  property,
  message: "Names and notes are text: build elements with `h`.",
}));

export default [
  { ignores: ["page/vendor"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-restricted-properties": ["error", ...markup] } },
  { files: ["page/**"], languageOptions: { globals: { ...globals.browser, d3: "readonly" } } },
  { files: ["test/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
