import { type Answer, type Call, succeed } from '@landfall/contracts';
import { Handles } from '@landfall/platform';
import { Controller } from '@nestjs/common';
import { Schedules } from './schedules.service';

@Controller()
export class SchedulesController {
  constructor(private readonly schedules: Schedules) {}

  @Handles('admin.analysis.schedule')
  async schedule({ input }: Call<'admin.analysis.schedule'>): Answer<'admin.analysis.schedule'> {
    const { repository, schedule } = input;
    const changed = await (schedule ? this.schedules.set(repository, schedule) : this.schedules.clear(repository));
    return changed.ok ? succeed({ repository, schedule }) : changed;
  }
}
