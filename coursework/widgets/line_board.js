// Moves the lines of a Parsons problem. Those above the divider are the function's body.
(host => {
  if (host.shadowRoot) return;
  const INDENT_PX = 26, MAX_LEVEL = 6, CLICK_PX = 5;
  const { header, lines, arrangement } = JSON.parse(host.dataset.board);
  const root = host.attachShadow({ mode: "open" });
  root.append(host.querySelector("template").content.cloneNode(true));
  const list = root.querySelector(".lines"), divider = root.querySelector(".divider");
  const used = () => [...list.children].slice(0, [...list.children].indexOf(divider));
  const levelOf = row => Number(row?.style.getPropertyValue("--level") || 1);
  const indent = (row, level) => row.style.setProperty("--level", Math.max(1, Math.min(level, MAX_LEVEL)));
  let sent = 0;  // makes each message differ from the last

  const moves = {
    ArrowUp: row => row.previousElementSibling?.before(row),
    ArrowDown: row => row.nextElementSibling?.after(row),
    ArrowLeft: row => indent(row, levelOf(row) - 1),
    ArrowRight: row => indent(row, levelOf(row) + 1),
    Enter(row) {
      if (used().includes(row)) return divider.after(row);
      indent(row, levelOf(divider.previousElementSibling));
      divider.before(row);
    },
  };
  const BUTTONS = [["ArrowLeft", "←", "Indent less"], ["ArrowRight", "→", "Indent more"], ["Enter", "×", "Do not use"]];

  function send(button) {
    const box = host.closest(".cw-explorer").querySelector("input[type=text]");
    box.value = JSON.stringify({ arrangement: used().map(row => [rows.indexOf(row), levelOf(row)]), button, sent: ++sent });
    box.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function moved(row) {
    const place = used().indexOf(row) + 1;
    root.querySelector(".status").textContent = place ? `Line ${place}, indented ${levelOf(row)}` : "Spare";
    row.focus({ preventScroll: true });
    send(null);
  }

  function drag(row, down) {
    const level = used().includes(row) ? levelOf(row) : 0;
    let isClick = true;
    list.setPointerCapture(down.pointerId);
    list.onpointermove = ({ clientX, clientY }) => {
      isClick &&= Math.hypot(clientX - down.clientX, clientY - down.clientY) < CLICK_PX;
      if (isClick) return;
      const isBelow = ({ top, height }) => top + height / 2 > clientY;
      const next = [...list.children].find(other => other !== row && isBelow(other.getBoundingClientRect()));
      if (next !== row.nextElementSibling) list.insertBefore(row, next ?? null);
      indent(row, level + Math.round((clientX - down.clientX) / INDENT_PX));
      row.classList.add("dragged");
    };
    list.onpointerup = list.onpointercancel = () => {
      list.onpointermove = list.onpointerup = list.onpointercancel = null;
      row.classList.remove("dragged");
      if (isClick && !level) moves.Enter(row);
      if (!isClick || !level) moved(row);
    };
  }

  function makeRow(text) {
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const row = make("div", { className: "line", tabIndex: 0, role: "group", ariaLabel: text });
    const perform = key => { moves[key](row); moved(row); };
    row.append(make("span", { className: "code", textContent: text, onpointerdown: down => down.button || drag(row, down) }));
    for (const [key, sign, title] of BUTTONS) {
      row.append(make("button", { textContent: sign, title, ariaLabel: title, tabIndex: -1, onclick: () => perform(key) }));
    }
    row.onkeydown = event => {
      const key = event.key === " " ? "Enter" : event.key;
      if (!moves[key] || event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return;
      event.stopPropagation();
      event.preventDefault();
      perform(key);
    };
    return row;
  }

  const rows = lines.map(makeRow);
  root.querySelector(".header").append(header);
  list.append(...rows);
  for (const [index, level] of arrangement) {
    indent(rows[index], level);
    divider.before(rows[index]);
  }
  for (const button of root.querySelectorAll("footer button")) {
    button.onclick = () => send(button.className);
    // JupyterLab would take a plain Enter to mean "edit this cell".
    button.addEventListener("keydown", event => ["Enter", " "].includes(event.key) && !event.shiftKey && event.stopPropagation());
  }
})(document.currentScript.parentNode);
