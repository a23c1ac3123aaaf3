import { found, type User, type UserChange } from '@kith/contracts';
import * as store from '@kith/store';
import type { Engine } from './engine.ts';

export function putUser({ db }: Engine, id: string, change: UserChange): Promise<User> {
  return db.transaction(async (tx) => {
    const user = { ...(await store.lockUser(tx, id)), ...change } as User;
    await store.updateUser(tx, user);
    return user;
  });
}

export async function getUser({ db }: Engine, id: string): Promise<User> {
  return found(await store.findUser(db, id), 'user', id);
}
