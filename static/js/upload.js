// Sends a file as soon as it is dropped or chosen. The form also works without this.

const form = document.getElementById("upload");
const drop = form.querySelector(".drop");
const input = drop.querySelector("input");
const [tooLarge, sending] = ["too-large", "sending"].map((id) => document.getElementById(id));

drop.classList.add("enhanced");
form.querySelector("button").hidden = true;
for (const event of ["dragenter", "dragleave", "drop"]) {
  input.addEventListener(event, () => drop.classList.toggle("over", event === "dragenter"));
}

input.addEventListener("change", () => {
  if (!input.files.length) return;
  const fits = input.files[0].size <= Number(form.dataset.mostBytes);
  tooLarge.hidden = fits;
  sending.hidden = !fits;
  if (fits) form.submit();
});
