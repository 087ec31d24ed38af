// Changes between the stacks of platform/web/job_future.cpp. Every change is a microtask, so no event comes between.

export const turnsArePossible = "Suspending" in WebAssembly;

/**
 * A function of the program, in a form in which it may give a job a turn. It runs at once until it does so.
 * @param {Function} exported
 * @returns {(...given: unknown[]) => Promise<number>}
 */
export function mayTakeTurns(exported) {
    return turnsArePossible ? WebAssembly.promising(exported) : async (...given) => exported(...given);
}

/** @param {{module: Emscripten, exports: Exports}} program */
export function turnImports(program) {
    if (!turnsArePossible) return {turns_are_possible: () => false};

    // For each job under way: what carries it on, and what carries on whoever gave it its turn.
    /** @type {Map<number, {resume?: () => void, end: () => void, fail: (error: unknown) => void}>} */
    const turns = new Map();

    /** @param {(resume: () => void, fail: (error: unknown) => void) => void} handOver */
    async function suspend(handOver) {
        const ownStack = program.module.stackSave();
        await new Promise((resolve, reject) => handOver(() => resolve(null), reject));
        program.module.stackRestore(ownStack);
    }

    /** @type {(job: number, stackTop: number) => Promise<void>} */
    const begin = (job, stackTop) => suspend((end, fail) => {
        const turn = Object.assign(turns.get(job) || {resume: undefined}, {end, fail});
        turns.set(job, turn);
        if (turn.resume) return turn.resume();
        queueMicrotask(() => {
            program.module.stackRestore(stackTop);
            mayTakeTurns(program.exports.carom_run_job)(job).then(() => {
                turns.delete(job);
                turn.end();
            }, (error) => turn.fail(error));
        });
    });

    /** @type {(job: number) => Promise<void>} */
    const end = (job) => suspend((resume) => {
        const turn = turns.get(job);
        if (!turn) throw new Error("a job ended a turn that it had not begun");
        turn.resume = resume;
        turn.end();
    });

    return {
        turns_are_possible: () => true,
        turn_begin: new WebAssembly.Suspending(begin),
        turn_end: new WebAssembly.Suspending(end),
    };
}
