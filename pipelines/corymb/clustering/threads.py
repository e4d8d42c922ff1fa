from corymb.threads import in_threads as in_threads
from corymb.threads import thread_count as thread_count
