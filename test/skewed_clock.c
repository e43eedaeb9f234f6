/* Preloaded, it sets a process's wall clock CLOCK_AHEAD seconds ahead. Fast DDS crashes under libfaketime. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>

#define REAL(name) ({ static typeof(&name) real; real ? real : (real = dlsym(RTLD_NEXT, #name)); })

/* Only the wall clock counts from 1970. */
static clockid_t clock_of(const struct timespec *time) { return time->tv_sec > 1e9 ? CLOCK_REALTIME : CLOCK_MONOTONIC; }

static struct timespec unskewed(const struct timespec *deadline) {
  struct timespec time = *deadline;
  if (clock_of(deadline) == CLOCK_REALTIME) time.tv_sec -= CLOCK_AHEAD;
  return time;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  int status = REAL(clock_gettime)(clock, time);
  if (clock == CLOCK_REALTIME) time->tv_sec += CLOCK_AHEAD;
  return status;
}

int gettimeofday(struct timeval *time, void *zone) {
  int status = REAL(gettimeofday)(time, zone);
  time->tv_sec += CLOCK_AHEAD;
  return status;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
  struct timespec time = unskewed(deadline);
  return pthread_cond_clockwait(condition, mutex, clock_of(deadline), &time);
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline) {
  struct timespec time = unskewed(deadline);
  return pthread_mutex_clocklock(mutex, CLOCK_REALTIME, &time);
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
  struct timespec time = unskewed(deadline);
  return sem_clockwait(semaphore, CLOCK_REALTIME, &time);
}
