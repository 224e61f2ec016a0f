import js from "@eslint/js";

export default [
  js.configs.recommended,
  // tsc finds undefined names, and it knows that the page's scripts share one scope.
  { rules: { "no-undef": "off", eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["tools/report/page/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-unused-vars": ["error", { vars: "local" }],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "The program's text must stay text: use html() from dom.js.",
        })),
      ],
    },
  },
];
