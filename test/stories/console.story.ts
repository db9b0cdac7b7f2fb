import { inBrowser } from '../harness/browser';
import { inEveryMode } from '../harness/story';
import { decidingStories } from './console/deciding';
import { reportStories } from './console/report';
import { sessionStories } from './console/sessions';
import { watchingStories } from './console/watching';

inEveryMode('the console', {}, (world) => {
  sessionStories(world);
  reportStories(world);
  if (world.mode !== 'embedded') return;
  inBrowser('in Chromium', (newPage) => {
    decidingStories(world, newPage);
    watchingStories(world, newPage);
  });
});
