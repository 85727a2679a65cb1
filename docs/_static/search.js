// The browser's half of _extensions/site_search.py. `Search` is Sphinx's, on the search page only.
if (typeof Search !== "undefined") {
  const notContent = document.currentScript.dataset.notContent;
  const { _parseQuery, makeSearchSummary } = Search;
  const isNumber = (term) => /^\d+$/.test(term);
  const spellings = (term) => (isNumber(term) ? [term, BigInt(term).toLocaleString("en")] : [term]);

  // Sphinx drops the numbers from a query.
  Search._parseQuery = (query) => {
    const parsed = _parseQuery(query);
    const [, searchTerms, , highlightTerms] = parsed;
    for (const number of splitQuery(query.replace(/(\d),(?=\d{3}\b)/g, "$1")).filter(isNumber)) {
      searchTerms.add(number);
      spellings(number).forEach((spelling) => highlightTerms.add(spelling));
    }
    return parsed;
  };

  // Sphinx quotes from the whole page, with its folded answers and the theme's buttons.
  Search.htmlToText = (html, anchor) => {
    const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
    article.querySelectorAll(notContent).forEach((element) => element.remove());
    article.querySelectorAll("div").forEach((block) => block.after(" "));
    return ((anchor && article.querySelector(anchor)) || article).textContent.replace(/\s+/g, " ");
  };

  Search.makeSearchSummary = (html, terms, anchor) =>
    makeSearchSummary(html, [...terms].flatMap(spellings), anchor);
}
