import math, statistics, functools, itertools, collections, operator, string, re, random, json, sys, decimal
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
