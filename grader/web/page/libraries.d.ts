// Debian's builds of these come without types.
// biome-ignore-all lint/suspicious/noExplicitAny: that is all that is known of them
declare const CodeMirror: any;
declare const marked: any;
