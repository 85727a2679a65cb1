// On a small screen the theme leaves a menu open over the section that was chosen from it.
document.addEventListener("click", ({ target }) => target.closest("dialog a")?.closest("dialog").close());
