"use strict";
{
  // LDAvis saves its state in the address, which a notebook's frame does not have.
  if (location.protocol === "about:") history.pushState = history.replaceState = () => {};
  new LDAvis("#ldavis", prepared);

  // LDAvis needs its numbers, so the names go beside them.
  const topics = [...document.querySelectorAll("#legend button")].map((button) => {
    const circle = document.getElementById(`ldavis-topic${button.value}`);
    const label = button.querySelector("bdi").textContent;
    const name = d3.select(circle.parentNode).append("text").attr("class", "name")
      .attr("data-circle", button.value)
      .attr("x", circle.getAttribute("cx"))
      .attr("y", Number(circle.getAttribute("cy")) + 17)
      .text(label);
    button.addEventListener("click", () => circle.dispatchEvent(new MouseEvent("click")));
    return { button, circle, label, name: name.node() };
  });

  // A name goes below its number, or above. Failing both, it shows only under the pointer.
  // A frame that is not yet on screen has no sizes, so this waits until there are some.
  new ResizeObserver(() => {
    const taken = [];
    const size = ({ circle }) => d3.select(circle).datum().Freq;
    const boxes = new Map(topics.map(({ name }) => [name, name.getBBox()]));
    for (const { name, circle } of [...topics].sort((a, b) => size(b) - size(a))) {
      const { width, height } = boxes.get(name);
      const x = Math.max(Number(circle.getAttribute("cx")), width / 2 - 28); // Inside the margin.
      const isFree = (y) =>
        !taken.some((b) => Math.abs(b.x - x) < (b.width + width) / 2 && Math.abs(b.y - y) < height);
      const places = [17, -10].map((offset) => Number(circle.getAttribute("cy")) + offset);
      const y = places.find(isFree);
      if (y !== undefined) taken.push({ x, y, width });
      d3.select(name).attr("x", x).attr("y", y ?? places[0]).classed("crowded", y === undefined);
    }
  }).observe(document.getElementById("ldavis"));

  // LDAvis writes a new heading over the bars whenever the topic changes, by whatever means.
  let written = null;
  const follow = () => {
    const heading = document.querySelector("#ldavis .bubble-tool");
    if (heading.firstChild === written) return;
    const [, number, share] = /Topic (\d+) (.*)/.exec(heading.textContent) ?? [];
    for (const { button, label, name } of topics) {
      const current = button.value === number;
      button.classList.toggle("current", current);
      name.classList.toggle("current", current);
      if (current) heading.textContent = `Topic ${number}: \u2068${label}\u2069 ${share}`;
    }
    written = heading.firstChild;
  };
  const changes = { childList: true, subtree: true };
  new MutationObserver(follow).observe(document.getElementById("ldavis"), changes);
  follow();
}
