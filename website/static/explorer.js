// Controls over frames that were drawn when the site was built (see frames.py).
// A picture is fetched only when a control asks for it. With no script, the still copy remains.

const PLAY_INTERVAL_MS = 700;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function slider(name, labels, start) {
  const input = element("input", { type: "range", min: 0 });
  const readout = element("span", { className: "readout", ariaHidden: "true" });
  const control = {
    node: element("label", {}, element("span", {}, name), input, readout),
    input,
    setLabels(texts) {
      labels = texts;
      input.max = labels.length - 1;
      readout.style.minWidth = `${Math.max(...labels.map((text) => text.length))}ch`;
    },
    refresh() {
      readout.textContent = input.ariaValueText = labels[input.value];
    },
  };
  control.setLabels(labels);
  input.value = start;
  return control;
}

function menu(name, labels, start) {
  const input = element("select", {}, ...labels.map((text, index) => new Option(text, index)));
  input.value = start;
  input.ariaLabel = name;
  const node = element("label", {}, element("span", {}, name), input);
  return { node, input, setLabels() {}, refresh() {} };
}

function transport(input) {
  let timer = null;
  const moveTo = (index) => {
    input.value = index;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const button = (text, onclick) => element("button", { type: "button", onclick }, text);
  const pause = () => {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  };
  const stride = (by) => () => {
    pause();
    moveTo(input.valueAsNumber + by);
  };
  const advance = () => {
    moveTo(input.valueAsNumber + 1);
    if (input.value === input.max) pause();
  };
  const play = button("Play", () => {
    if (timer) return pause();
    if (input.value === input.max) moveTo(0);
    play.textContent = "Pause";
    timer = setInterval(advance, PLAY_INTERVAL_MS);
  });
  const buttons = [play, button("Back", stride(-1)), button("Forward", stride(1))];
  return element("span", { className: "transport" }, ...buttons);
}

function enliven(figure) {
  const { main, others, fixed, strips } = JSON.parse(figure.querySelector("script").textContent);
  const image = figure.querySelector("img");
  const caption = element("p", { className: "explorer-caption", role: "status" });
  const choices = others.map((c) => (c.isSlider ? slider : menu)(c.name, c.labels, c.start));
  const strip = () => strips[choices.map((choice) => choice.input.value).join()];
  const labels = () => strip().map((frame) => frame.label);
  const position = (main.isSlider ? slider : menu)(main.name, labels(), main.start);

  // The caption waits for its picture, so that on a slow line the two never disagree.
  let asked = 0;
  let shown = 0;
  async function show() {
    const frame = strip()[position.input.value];
    const turn = ++asked;
    let problem = frame.src ? null : frame.text;
    if (frame.src) {
      const loading = element("img", { src: frame.src });
      await loading.decode().catch(() => (problem = "This picture could not be loaded."));
    }
    if (turn < shown) return;
    shown = turn;
    if (!problem) Object.assign(image, { loading: "eager", src: frame.src });
    image.style.visibility = problem ? "hidden" : "";
    caption.textContent = problem ? `⚠ ${problem}` : frame.text;
  }

  const refresh = () => [position, ...choices].forEach((control) => control.refresh());
  const panel = element("div", { className: "controls", role: "group", ariaLabel: "Controls" });
  panel.append(position.node, ...(main.isStep ? [transport(position.input)] : []));
  panel.append(...choices.map((choice) => choice.node));
  panel.addEventListener("input", () => {
    // Another setting can give a run of another length. One that had finished stays finished.
    const { input } = position;
    const finished = main.isStep && input.max > 0 && input.value === input.max;
    position.setLabels(labels());
    if (finished) input.value = input.max;
    refresh();
    show();
  });

  refresh();
  caption.textContent = strip()[main.start].text;
  figure.querySelector("figcaption").replaceChildren(caption);
  figure.prepend(panel);
  if (fixed.length) {
    const note = `Fixed on this page, and free in the notebook: ${fixed.join("; ")}.`;
    panel.after(element("p", { className: "fixed" }, note));
  }
}

document.querySelectorAll("figure.explorer").forEach(enliven);
