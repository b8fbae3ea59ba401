"""Three short lessons of one made-up course, which all give the same advice once."""

from summary_samples import timed

SHARED = "Tomato plants need six hours of direct sunlight every day."

SOWING = f"""
Tomato seeds go into trays of damp compost in early spring.
Cover each seed with a thin layer of compost and press it down gently.
The seeds sprout within a week in a warm room.
{SHARED}
Move the seedlings to larger pots when they have four leaves.
"""
WATERING = f"""
Water the roots deeply twice a week and keep the leaves dry.
A mulch of straw holds the water in the soil through hot weather.
{SHARED}
Uneven watering makes the ripening tomato split its skin.
A drip hose on a timer waters the bed while you are away.
"""
PRUNING = f"""
Pinch out the side shoots that grow between the stem and each branch.
Tie the main stem to a bamboo cane with soft twine.
Pruning the lower leaves lets air reach the stem and prevents blight.
Clean the pruning shears with alcohol after each tomato plant.
{SHARED}
"""
LESSONS = {"sowing": SOWING, "watering": WATERING, "pruning": PRUNING}


def course():
    return [timed(text) for text in LESSONS.values()]
