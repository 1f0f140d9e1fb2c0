"""The report on each question's result, named as its module in `sim.study.questions` is."""
