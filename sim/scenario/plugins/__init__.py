"""Users' own families: what each declares below the scenario, and which of them a file needs.

Nothing here is global. A scenario carries the plugins that it was loaded with, and only `running.py` runs their code.
"""
