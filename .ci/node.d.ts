// The little of Node that the ready functions use, so that checking their types needs no package of Node's own.
declare const console: { log(text: string): void };
declare const process: { argv: string[]; stdin: object };
declare module "readline" {
    function createInterface(options: { input: object }): { on(event: "line", take: (line: string) => void): void };
}
