"""Search for a site that is opened from a folder, with no server."""

from __future__ import annotations

import json

from mkdocs.structure.files import Files

# A page on file:// may not start a worker from a file, but it may from text that it holds.
SCRIPT = """\
if (location.protocol === "file:") {
  const address = URL.createObjectURL(new Blob([SOURCE], { type: "text/javascript" }));
  window.Worker = class extends Worker {
    constructor() {
      super(address);
    }
  };
}
"""


def search_script(files: Files) -> str:
    (worker,) = (file for file in files.javascript_files() if "/workers/search." in file.src_uri)
    return SCRIPT.replace("SOURCE", json.dumps(worker.content_string))
