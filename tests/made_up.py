"""Keys made up at run time, so that none stands in the repository."""

import random
import string

HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + "234567"


def made_up(length, alphabet=string.ascii_letters + string.digits, seed=0):
    """The same for the same arguments, so that tests keep their names from run to run."""
    return "".join(random.Random(f"{length} {seed}").choices(alphabet, k=length))
