// Light or dark: the system's choice, until the reader makes another.

import { byId } from "./dom.js";

// Series take Okabe and Ito's colours, and differ in shape, dash or hatching too.
export const THEMES = {
  light: {
    paper: "#ffffff", ink: "#1b2027", muted: "#59626e", grid: "#e9ebee",
    series: ["#0072b2", "#d55e00", "#009e73", "#b0568b", "#b07800", "#3d9bd1", "#444b54"],
    sequential: ["#eef4f9", "#005a8f"], negative: "#a84400",
  },
  dark: {
    paper: "#191d23", ink: "#e7eaee", muted: "#a0a9b5", grid: "#2a3039",
    series: ["#56b4e9", "#f08a3c", "#35c49b", "#e08fbd", "#f0e442", "#9aa8ff", "#c5ccd6"],
    sequential: ["#212a35", "#7cc7f2"], negative: "#f5a464",
  },
};

const darkness = matchMedia("(prefers-color-scheme: dark)");

export const currentTheme = () => document.documentElement.dataset.theme ?? (darkness.matches ? "dark" : "light");

export function startTheme(redraw) {
  const showTheme = () => {
    byId("theme").textContent = currentTheme() === "dark" ? "Light" : "Dark";
    redraw();
  };
  darkness.addEventListener("change", showTheme);
  byId("theme").addEventListener("click", () => {
    document.documentElement.dataset.theme = currentTheme() === "dark" ? "light" : "dark";
    showTheme();
  });
  showTheme();
}
