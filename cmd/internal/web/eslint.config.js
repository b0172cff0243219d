import js from "@eslint/js";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's globals
      "no-var": "error",
      "prefer-const": "error",
      eqeqeq: "error",
      "max-len": ["error", 120],
      "no-restricted-properties": [
        "error",
        ...markup.map((property) => ({ property, message: "Players choose their own names: use textContent." })),
      ],
    },
  },
];
