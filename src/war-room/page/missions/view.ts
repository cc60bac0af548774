import type { View } from '../view.ts';
import { missionList } from './list.ts';
import { MissionScreen } from './screen.ts';
import { startForm } from './start-form.ts';

export const missionsView: View = (visit, [id]) => {
  if (id === undefined) return missionList(visit);
  return id === 'new' ? startForm(visit) : new MissionScreen(visit, id).element;
};
