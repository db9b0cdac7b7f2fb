export { indexPage, repositoriesPage } from './listings';
export { PAGE_POLICY } from './policy';
export { siteOf } from './site';
