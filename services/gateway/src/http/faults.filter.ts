import { type Refusal, refuse } from '@landfall/contracts';
import { faultIn } from '@landfall/platform';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException, NotFoundException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { answer } from './exchange';

/** Whatever goes wrong, the caller gets a result object. */
@Catch()
export class FaultsFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    answer(host.switchToHttp().getResponse<FastifyReply>(), 'request', refusalFor(error));
  }
}

function refusalFor(error: unknown): Refusal {
  if (error instanceof NotFoundException) return refuse('not_found', 'Nothing is served here. See /openapi.json.');
  if (error instanceof HttpException && error.getStatus() < 500) return refuse('invalid_arguments', error.message);
  return faultIn('the gateway', error);
}
