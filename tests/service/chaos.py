"""Random faults, each dealt while there is work under way."""

import random
import time
from collections import Counter

from tests.servers import wait_until
from tests.service.cluster import PATIENCE

WORKERS = 2


class Chaos:
    """Feeds a cluster from `loads`, which are lists of files. `kept` is what it should hold in the end."""

    def __init__(self, cluster, loads, seed, options=()):
        self.cluster, self.loads, self.options = cluster, iter(loads), options
        self.chance, self.dealt = random.Random(seed), Counter()
        self.kept, self.load, self.producers, self.beats = [], [], [], []
        self.faults = [
            self.kill_worker,
            self.kill_worker_mid_commit,
            self.kill_producer,
            self.kill_beat,
            self.empty_redis,
            self.restart_redis,
            self.restart_postgres,
            self.double_messages,
            self.second_producer,
            self.remove_a_file,
        ]

    def run(self, faults):
        """Deal faults in shuffled rounds of one of each kind, and then let the service finish."""
        while self.dealt.total() < faults:
            for fault in self.chance.sample(self.faults, len(self.faults))[: faults - self.dealt.total()]:
                wait_until(self.is_at_work, PATIENCE)
                time.sleep(self.chance.uniform(0, 0.3))
                fault()
                self.dealt[fault.__name__] += 1
        wait_until(lambda: not self.supervise(), PATIENCE)
        self.cluster.await_published()

    def supervise(self):
        """Restart what has died, and rerun a producer that failed. Say whether a producer is running."""
        self.cluster.staff(WORKERS)
        self.beats = [beat for beat in self.beats if beat.poll() is None]
        self.beats += [self.cluster.start("beat") for _ in range(2 - len(self.beats))]
        codes = [(producer, producer.poll()) for producer in self.producers]
        self.producers = [producer for producer, code in codes if code is None]
        for producer, code in codes:
            if code:
                assert "Traceback" not in producer.output(), producer.output()
                self.second_producer()
        return bool(self.producers)

    def is_at_work(self):
        if not self.supervise():
            self.load = list(next(self.loads))
            self.kept += self.load
            self.second_producer()
        return self.cluster.status()["leased"]

    def kill_worker(self):
        self.chance.choice(self.cluster.workers).destroy()

    def kill_worker_mid_commit(self):
        with self.cluster.blocking("increments") as stopped:
            wait_until(lambda: stopped() or not self.cluster.status()["leased"], PATIENCE)
            self.kill_worker()

    def kill_producer(self):
        self.chance.choice(self.producers).destroy()

    def kill_beat(self):
        self.chance.choice(self.beats).destroy()

    def empty_redis(self):
        self.cluster.empty_redis()

    def restart_redis(self):
        self.cluster.redis.restart()

    def restart_postgres(self):
        self.cluster.postgres.restart()

    def double_messages(self):
        self.cluster.double_messages()

    def second_producer(self):
        self.producers.append(self.cluster.produce(*self.load, *self.options))

    def remove_a_file(self):
        """A new one, since a producer that had been given it would rightly add it again."""
        lexicon, path = self.cluster.lexicon, next(self.loads)[0]
        lexicon.ingest(path, queue=True, broker=self.cluster.redis.url())
        time.sleep(self.chance.uniform(0, 1))
        lexicon.remove(path)
