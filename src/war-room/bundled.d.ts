/** The build replaces such an import with the text of the file, bundled for a browser. */
declare module '*?bundled' {
  const text: string;
  export default text;
}
