(() => {
  const PAGE = 3;
  const byId = (id) => document.getElementById(id);
  const { features, concepts } = JSON.parse(byId("property-data").textContent);
  const fold = (text) => text.toLowerCase().replace(/[\s_]+/g, " ").trim();
  const folded = features.map(fold);
  let shown = PAGE;

  // Words go in as text nodes, never as markup.
  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  function line(label, note, places, classOf) {
    const chips = places.map((i) => element("span", classOf(i), features[i].replaceAll("_", " ")));
    const heading = element("div", "who", label, element("small", "", note));
    return element("div", "line", heading, element("div", "chips", ...chips));
  }

  function card(concept) {
    const judged = (place) => (concept.true.includes(place) ? "chip hit" : "chip");
    return element(
      "article",
      "concept",
      element("h3", "", concept.name),
      line("true", concept.benchmark, concept.true, () => "chip true"),
      ...concept.guesses.map(([system, score, places]) => line(system, score, places, judged)),
    );
  }

  function closeness(concept, query) {
    const name = fold(concept.name);
    if (name.includes(query)) return 2 + name.startsWith(query) + (name === query);
    return +concept.true.some((place) => folded[place].includes(query));
  }

  function show() {
    const query = fold(byId("search").value);
    const found = concepts
      .map((concept) => [closeness(concept, query), concept])
      .filter(([rank]) => rank > 0)
      .sort(([a], [b]) => b - a);
    byId("concepts").replaceChildren(...found.slice(0, shown).map(([, concept]) => card(concept)));
    byId("matches").textContent = `${found.length} of ${concepts.length} concepts`;
    byId("more").hidden = found.length <= shown;
  }

  byId("search").addEventListener("input", () => {
    shown = PAGE;
    show();
  });
  byId("more").addEventListener("click", () => {
    shown *= 3;
    show();
  });
  show();
})();
