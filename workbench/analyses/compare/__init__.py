"""Which of these models does best over these tables?"""
