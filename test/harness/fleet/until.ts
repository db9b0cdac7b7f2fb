import pWaitFor from 'p-wait-for';

type Truthy<Reading> = NonNullable<Exclude<Reading, false>>;

/** Reads until the reading is truthy, and gives it. */
export async function until<Reading>(read: () => Reading | Promise<Reading>): Promise<Truthy<Reading>> {
  let reading: Reading | undefined;
  const message = new Error(`Waited in vain for ${read.toString()}`);
  await pWaitFor(async () => Boolean((reading = await read())), {
    interval: 100,
    timeout: { milliseconds: 40_000, message },
  });
  return reading as Truthy<Reading>;
}
