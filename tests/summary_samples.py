"""Small transcripts for the tests of summaries and of output formats."""

import random
import re

from vidgist.stages.core.transcript import Sentence, Transcript, spread_words

PUNCTURE = """
A flat bicycle tire takes about ten minutes to repair with a patch kit.
First, remove the wheel and pull the inner tube out of the tire.
Pump some air into the tube and listen for the hiss of the puncture.
Yeah, so that's pretty much how it goes, I guess.
Roughen the rubber around the puncture with a small piece of sandpaper.
Spread a thin layer of glue and let the glue dry for five minutes.
Do not touch the glue, or the patch will peel off later.
Press the patch firmly onto the tube for sixty seconds.
My neighbor [Person 2] once found a thorn still stuck inside the tire.
Finally, inflate the repaired tire to eighty pounds of pressure.
"""

PLANNING = """
Can everyone hear me?
The first item on the agenda is the launch date of the booking app.
The payment page still crashes on older phones.
Maybe we'll drop the gift vouchers, but nothing is settled.
We decided to move the launch of the booking app to March.
I'll send the revised budget to the bank by Friday.
I'll share my screen with the crash reports.
[Person 3] will fix the payment page this week.
I don't think we have to write a new privacy policy.
The support desk gets forty calls a day about lost bookings.
"""

TOPICS = {
    "bread": "flour yeast dough oven crust loaf starter gluten crumb kneading bakery wheat",
    "stars": "telescope nebula galaxy orbit comet planet eyepiece mirror eclipse moon sky meteor",
    "taxes": "income deduction refund receipt audit salary pension invoice bracket form rate bank",
    "bees": "hive honey queen nectar pollen swarm larva wax drone colony frame smoker",
}


def timed(lines, speakers=(None,), **fields):
    """A sentence a line, five seconds each."""
    lines = lines.strip().splitlines() if isinstance(lines, str) else lines
    sentences = (
        Sentence(spread_words(line, 5.0 * n, 5.0 * n + 4.5), speakers[n % len(speakers)])
        for n, line in enumerate(lines)
    )
    return Transcript(tuple(sentences), **fields)


def talk_about(topic, sentences, seed=0):
    """Sentences of twelve words, drawn from one topic's vocabulary."""
    draw = random.Random(f"{topic}{seed}")
    frame = "The {} and the {} change the {} of every {} {}."
    return [frame.format(*draw.sample(TOPICS[topic].split(), 5)) for _ in range(sentences)]


def topic_of(text):
    words = set(re.findall(r"\w+", text.lower()))
    return max(TOPICS, key=lambda topic: len(words & set(TOPICS[topic].split())))
