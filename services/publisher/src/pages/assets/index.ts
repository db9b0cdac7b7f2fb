import base from './base.css?text';
import evidence from './evidence.css?text';
import frame from './frame.css?text';
import icon from './icon.svg?text';
import members from './members.css?text';
import print from './print.css?text';
import search from './search.browser.js?text';

export const STYLES = [base, frame, members, evidence, print].join('\n');
export const SEARCH_SCRIPT = search;
export const ICON = `data:image/svg+xml,${encodeURIComponent(icon)}`;
