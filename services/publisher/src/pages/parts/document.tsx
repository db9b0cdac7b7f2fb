import type { ComponentChildren, VNode } from 'preact';
import { render } from 'preact-render-to-string';
import { ICON } from '../assets';
import { EMBEDDED_POLICY } from '../policy';
import { revealed } from '../wording';

/** Unseen characters are spelled out here, on the finished page, so that no part of it can forget to. */
export function htmlOf(page: VNode): string {
  return revealed(`<!doctype html>\n${render(page)}\n`);
}

interface DocumentProps {
  title: string;
  head: ComponentChildren;
  children: ComponentChildren;
}

export function Document({ title, head, children }: DocumentProps): VNode {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={EMBEDDED_POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <title>{title}</title>
        <link rel="icon" href={ICON} />
        {head}
      </head>
      <body>{children}</body>
    </html>
  );
}
