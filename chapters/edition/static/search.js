// The index names each section by its whole address (see search.py).
if (window.Scorer) {
  DOCUMENTATION_OPTIONS.LINK_SUFFIX = "";
  // Of equal matches, a section comes before the top of its page, and before an exercise.
  Scorer.score = ([address, title, , , score]) =>
    score - (!address.includes("#") || /^\w+\.\d/.test(title));
}
