"""python -m geodesica"""

from ._engine import main

if __name__ == "__main__":
    raise SystemExit(main())
