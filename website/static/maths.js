// A formula that KaTeX cannot read stays as its source, and the tests see the console's error.
for (const element of document.querySelectorAll(".math")) {
  const source = element.textContent;
  try {
    katex.render(source, element, { displayMode: element.tagName === "DIV", strict: false });
  } catch (error) {
    element.textContent = source;
    console.error(error.message);
  }
}
