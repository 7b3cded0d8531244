"""What other apps may want to know about letters."""

from django.dispatch import Signal

letters_taken = Signal()  # a batch was printed or downloaded; sent with `now`
