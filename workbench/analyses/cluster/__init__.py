"""Into which groups do this table's rows fall?"""
