import { options, render } from 'preact';
import { App } from './frame/app';
import { applyTheme } from './frame/theme';
import { legible } from './text/legible';

const cleaned = (child: unknown): unknown =>
  typeof child === 'string' ? legible(child) : Array.isArray(child) ? child.map(cleaned) : child;

// Every string passes through here on its way to the page, so no view can forget to clean one.
options.vnode = ({ props }) => {
  if (typeof props === 'object') props.children = cleaned(props.children) as typeof props.children;
};

applyTheme();
render(<App />, document.body);
