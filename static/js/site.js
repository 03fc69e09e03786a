// Conveniences only: every page works without this file.

function revealCopyButtons() {
  for (const button of document.querySelectorAll("[data-copy]")) button.hidden = !navigator.clipboard;
}
revealCopyButtons();
document.addEventListener("htmx:afterSettle", revealCopyButtons);

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 1500);
});

// A page that waits for a result says so when the site stops answering.
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  const notice = document.getElementById("unreachable");
  if (notice) notice.hidden = Boolean(detail.successful);
});

const upload = document.querySelector("form.upload");
if (upload) {
  const { file, svg } = upload.elements;
  const limit = Number(upload.dataset.maxBytes);
  const sending = upload.querySelector(".sending");
  const send = upload.querySelector("button.primary");
  const sendLabel = send.textContent;

  const describeChoice = (chosen, pasted) => {
    if (chosen) return `To be sent: the file ${chosen.name}${pasted ? ", not the pasted text" : ""}.`;
    return pasted ? "To be sent: the pasted text." : "";
  };
  const showChoice = () => {
    const [chosen] = file.files;
    const description = describeChoice(chosen, svg.value.trim());
    sending.hidden = !description;
    if (sending.firstChild.textContent !== description) sending.firstChild.textContent = description;
    // The server refuses an oversize body unread, so it could not hand back what was typed.
    const tooLarge = `That is too large: the limit is ${Math.floor(limit / 1024)} KB.`;
    file.setCustomValidity(chosen?.size > limit ? tooLarge : "");
    svg.setCustomValidity(!chosen && new Blob([svg.value]).size > limit ? tooLarge : "");
  };

  // Whichever of the two was given last is the one that is sent.
  file.addEventListener("change", showChoice);
  svg.addEventListener("input", () => {
    if (svg.value.trim()) file.value = "";
    showChoice();
  });
  upload.addEventListener("formdata", ({ formData }) => {
    if (file.files.length) formData.delete("svg");
  });
  sending.querySelector("button").addEventListener("click", () => {
    const removed = file.files.length ? file : svg;
    removed.value = "";
    removed.focus();
    showChoice();
  });

  // The button stays live, for a request that stalls: the server makes one entry of any number of presses.
  upload.addEventListener("submit", async (event) => {
    send.textContent = "Sending…";
    if (navigator.onLine) return;
    // The browser's own error page would take the place of the form. But a local site answers with no network.
    event.preventDefault();
    const answered = await fetch(upload.action, { method: "HEAD" }).then(Boolean, () => false);
    upload.querySelector(".offline").hidden = answered;
    if (answered) upload.submit();
    else send.textContent = sendLabel;
  });
  // Back restores the fields without any event of theirs, and sometimes just after this one.
  window.addEventListener("pageshow", () => {
    send.textContent = sendLabel;
    setTimeout(showChoice);
  });

  const carriesFile = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    upload.classList.add("dragging");
  });
  document.addEventListener("dragleave", () => upload.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    upload.classList.remove("dragging");
    const first = new DataTransfer();
    first.items.add(event.dataTransfer.files[0]);
    file.files = first.files;
    showChoice();
    file.focus();
  });
}
