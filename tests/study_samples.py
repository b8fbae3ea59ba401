"""Predictions in which a summary's verb shows its author: people explain, and machines show."""

import json

TOPICS = ["knots", "bread", "tires", "violins", "roses", "kites", "shelves", "soup", "chess", "ink"]


def write_predictions(path, topics=TOPICS, verb="shows"):
    rows = [
        {
            "id": topic,
            "prediction": f"It {verb} what’s “new” in well-made {topic}. Watch it!",
            "summary": f'it explains what \'s " new " in well - made {topic}\nwatch it !',
        }
        for topic in topics
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
