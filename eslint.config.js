import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv*/", "**/_build/", "rpgkit-book/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
