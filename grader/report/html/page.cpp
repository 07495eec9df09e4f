#include "report/html/page.h"

#include <fmt/format.h>

#include "report/markup.h"

namespace pmpp {
namespace {

constexpr std::string_view STYLE_SHEET = R"css(
:root { color-scheme: light dark; --page: #fff; --ink: #1c2128; --dim: #59636e; --rule: #d5dae0; --panel: #f5f7f9;
  --good: #17733a; --bad: #c0262d; --doubtful: #8a5a00; --accent: #1f66c1; --heat: 255 140 0; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171c; --ink: #e4e8ed; --dim: #9ba5b1; --rule: #363d47; --panel: #1d2229;
    --good: #5ecb7e; --bad: #ff8585; --doubtful: #e8b64c; --accent: #74b2ff; --heat: 200 90 0; }
}
* { box-sizing: border-box; }
body { max-width: 62rem; margin: 0 auto; padding: 1rem 1rem 3rem; background: var(--page); color: var(--ink);
  font: 16px/1.5 system-ui, sans-serif; overflow-wrap: break-word; -webkit-text-size-adjust: 100%; }
h1 { font-size: 1.7rem; margin: .5rem 0; }
h2 { font-size: 1.4rem; margin: 1rem 0 .2rem; }
h3 { font-size: 1.1rem; margin: 1.8rem 0 .4rem; }
p { margin: .4rem 0; }
a { color: var(--accent); }
section + section { margin-top: 2.5rem; border-top: 1px solid var(--rule); }
pre, code, .source { font: .85rem/1.45 ui-monospace, Menlo, Consolas, monospace; tab-size: 4; }
pre { margin: .3rem 0; padding: .4rem .6rem; background: var(--panel); border-radius: 4px;
  white-space: pre-wrap; overflow-wrap: anywhere; }
summary { cursor: pointer; }
table { border-collapse: collapse; }
th, td { padding: .3rem .9rem .3rem 0; text-align: left; vertical-align: top; border-bottom: 1px solid var(--rule); }
th { color: var(--dim); font-weight: 500; font-size: .85rem; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.scroll { overflow-x: auto; }
.good { color: var(--good); } .bad { color: var(--bad); } .doubtful { color: var(--doubtful); }
.dim { color: var(--dim); }
.badge { padding: .05em .55em; border: 1.5px solid; border-radius: 1em; font-size: .8rem; font-weight: 600;
  vertical-align: middle; white-space: nowrap; }
.finding { margin: 1rem 0; padding: .1rem 0 .1rem .9rem; border-left: 4px solid var(--doubtful); }
.finding.error { border-color: var(--bad); }
.advice { white-space: pre-line; }
.place { margin: .5rem 0 0; font-size: .9rem; }
.goal { display: grid; grid-template-columns: 5.5rem minmax(0, 1fr); align-items: baseline; justify-items: start;
  padding: .4rem 0; border-bottom: 1px solid var(--rule); }
.goal > div { width: 100%; }
.source { width: 100%; background: var(--panel); }
.source th, .source td { padding: 0 .5rem; border: 0; white-space: pre; }
.source td:not(.number) { white-space: pre-wrap; }
.source th { font: .75rem/2 system-ui, sans-serif; }
.source td.number { color: var(--dim); width: 1%; }
.source tr[style] { background: rgb(var(--heat) / var(--share)); }
.source tr[style] td { color: var(--ink); }
.source tr.flagged td:first-child { background: var(--bad); color: var(--page); font-weight: 700; }
figure { margin: .8rem 0; }
figcaption { font-size: .9rem; color: var(--dim); }
.pictures { display: flex; flex-wrap: wrap; gap: 0 1rem; }
.pictures figure { flex: 0 1 19rem; }
.map { max-width: 30rem; }
figure img { display: block; width: 100%; margin-bottom: .3rem; image-rendering: pixelated; border: 1px solid var(--rule); }
.swatch { display: inline-block; width: .8em; height: .8em; margin-right: .3em; border-radius: 2px; }
.key { margin-right: .9em; white-space: nowrap; }
.access { display: block; width: 100%; max-width: 46rem; margin: .5rem 0; }
.access text { font: 10px system-ui, sans-serif; fill: var(--dim); text-anchor: middle; }
.access text.address { text-anchor: end; }
.access text.lane { fill: var(--page); font-size: 9px; }
.access .idle { fill: var(--panel); stroke: var(--rule); }
.access .moved { fill: rgb(var(--heat) / .45); stroke: var(--page); }
.access .used { fill: var(--accent); stroke: var(--page); stroke-width: .6; }
@media (max-width: 40rem) {
  pre, code, .source { font-size: .75rem; }
  .source td:not(.number) { white-space: pre; }
  .source .detail { display: none; }
}
)css";

}  // namespace

std::string html_page(const std::string& title, const std::string& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     escaped(title), STYLE_SHEET, body);
}

}  // namespace pmpp
