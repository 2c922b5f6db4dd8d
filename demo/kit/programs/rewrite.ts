// Turns a module's source into the body of an async function. Every line keeps its number.
import {
  type Comment,
  type ExportNamedDeclaration,
  type ExpressionStatement,
  type ImportDeclaration,
  parse,
} from "acorn";
import { simple as walk } from "acorn-walk";
import MagicString from "magic-string";

/** The name by which the body reaches its `Host`. */
export const HOST = "$host";

export interface Host {
  /** A module of `imports`, all of which are loaded before the body starts. */
  imported(name: string, wanted: string[]): object;
  load(name: string): Promise<object>;
  show(expression: string, value: unknown): void;
}

export interface Rewritten {
  body: string;
  imports: string[];
  /** The variables and functions that are declared with `export`. */
  exports: string[];
}

const quoted = JSON.stringify;

function bindingsOf({ specifiers, source }: ImportDeclaration): string {
  const bindings = specifiers.map((specifier) => {
    const from = (...wanted: string[]) =>
      `const ${specifier.local.name} = ${HOST}.imported(${source.raw}, ${quoted(wanted)})`;
    if (specifier.type === "ImportNamespaceSpecifier") return `${from()};`;
    const name = specifier.type === "ImportSpecifier" ? specifier.imported : { value: "default" };
    const key = "name" in name ? name.name : String(name.value);
    return `${from(key)}[${quoted(key)}];`;
  });
  return bindings.join("");
}

function namesIn({ declaration }: ExportNamedDeclaration): string[] {
  if (!declaration) return [];
  if (declaration.type !== "VariableDeclaration") return [declaration.id.name];
  return declaration.declarations.flatMap(({ id }) => (id.type === "Identifier" ? id.name : []));
}

/** Throws acorn's `SyntaxError`, whose `loc` has the line. */
export function rewrite(code: string): Rewritten {
  const comments: Comment[] = [];
  const tree = parse(code, { ecmaVersion: "latest", sourceType: "module", onComment: comments });
  const arrows = comments.filter(({ type, value }) => type === "Line" && /^\s*→/.test(value));
  const text = new MagicString(code);
  const imports: string[] = [];
  const exports: string[] = [];

  const blankOut = (start: number, end: number) =>
    text.overwrite(start, end, code.slice(start, end).replace(/./g, " "));

  function showIfMarked({ expression, start, end }: ExpressionStatement): void {
    const isMarked = arrows.some(
      (arrow) => arrow.start >= end && /^[ \t]*$/.test(code.slice(end, arrow.start)),
    );
    const source = code.slice(start, end).replace(/;$/, "");
    if (!isMarked || code.startsWith("console.", expression.start)) return;
    text.prependRight(start, `${HOST}.show(${quoted(source.replace(/\s+/g, " "))}, (`);
    text.appendLeft(start + source.length, "))");
  }

  walk(tree, {
    ImportDeclaration(node) {
      imports.push(String(node.source.value));
      blankOut(node.start, node.end);
      text.prepend(bindingsOf(node));
    },
    ImportExpression: ({ start }) =>
      void text.update(start, start + "import".length, `${HOST}.load`),
    ExportNamedDeclaration(node) {
      exports.push(...namesIn(node));
      blankOut(node.start, node.declaration?.start ?? node.end);
    },
    ExpressionStatement: showIfMarked,
  });
  return { body: text.toString(), imports, exports };
}
